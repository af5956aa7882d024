#include <iostream>
#include <ktour/visit.hpp>

int main() {
    const ktour::Board board(5, 5);
    ktour::for_each_batch({board}, 1000, [&](ktour::TourArray batch) {
        // The vector may be moved away, to back another library's array.
        const auto squares = std::get<std::vector<std::uint8_t>>(std::move(batch.squares));
        std::cout << batch.size << " tours, the last from " << board.name(squares[(batch.size - 1) * batch.length])
                  << '\n';
    });
}
